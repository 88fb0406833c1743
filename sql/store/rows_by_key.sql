SELECT
    encode(concat_ws(chr(9), {key}, '')),
    encode('[' || string_agg(json_array(*COLUMNS(* EXCLUDE ({key}))), ',') || ']')
FROM ({rows})
GROUP BY {key}
