"""A short note is written and refereed with the command line alone."""

import subprocess

CONJECTURE = """/*
statement = "Of the small positions and those that I solved, no ender but {2,3} is P."
*/
SELECT position AS "case", outcome = 'N' AS holds
FROM (
    SELECT position, outcome FROM sylver_positions WHERE is_ender AND genus > 1
    UNION ALL SELECT position, outcome FROM sylver_solves
)
"""
TABLE = """/*
title = "Winning moves"
parameters.genus = { type = "integer", default = 3 }
*/
SELECT position AS "$S$", winning_moves FROM sylver_positions WHERE is_ender AND genus <= $genus
UNION ALL SELECT position, winning_moves FROM sylver_solves
ORDER BY 1
"""
PAPER = r"""\documentclass{article}\usepackage{booktabs,tikz}\begin{document}
\begin{table}\centering\input{table}\caption{Winning moves}\end{table}
\begin{figure}\centering\input{grid}\caption{The position}\end{figure}
\end{document}"""


def test_from_a_solve_to_a_reproduced_paper(cgtkb, program, tmp_path):
    author, referee = tmp_path / "author", tmp_path / "referee"

    def run(*arguments, folder=author):
        done = cgtkb(*arguments, "--dir", folder)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    for name, text in ("claims/enders.sql", CONJECTURE), ("queries/wins.sql", TABLE):
        (author / name).parent.mkdir(parents=True)
        (author / name).write_text(text)
    run("build", "sylver", "--genus", 5)
    run("solve", 5, 7, "--certificate", tmp_path / "proof.json")
    assert "it holds in every case" in run("claims", "own/enders")
    assert "warning" not in run("query", "own/wins", "--out", tmp_path / "wins.zip")
    run("query", "own/wins", "--math-headings", "--out", tmp_path / "table.tex")
    run("figure", "sylver", 5, 7, "--out", tmp_path / "grid.tex")

    report = run("reproduce", tmp_path / "wins.zip", folder=referee)
    for line in "built to genus = 5", "{5,7} is N; by its certificate", "Reproduced":
        assert line in report

    (tmp_path / "paper.tex").write_text(PAPER)
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True, errors="replace")
    assert "Overfull" not in log
    command = [program("pdftotext"), "-layout", "paper.pdf", "-"]
    printed = "".join(subprocess.check_output(command, cwd=tmp_path, text=True).split())
    assert "{5,7}[8]" in printed
    assert "Figure1:Theposition" in printed
