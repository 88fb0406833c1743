SELECT frobenius, position, nim_value, winning_moves, pairs FROM sylver_enders
