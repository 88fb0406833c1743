SELECT *
FROM quotients
WHERE octal_code = $octal_code
