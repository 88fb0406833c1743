SELECT * EXCLUDE ({key}) FROM ({rows}) WHERE {test}
