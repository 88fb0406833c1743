-- Filled in memory when it is read.
CREATE TABLE sylver_book (
    position VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    winning_moves INTEGER[] NOT NULL,
    command VARCHAR NOT NULL,
    cpu_seconds DOUBLE NOT NULL,
    memory_mb INTEGER NOT NULL,
    checked VARCHAR,
    published VARCHAR
);

COMMENT ON TABLE sylver_book IS 'The book: Sylver Coinage results that cgtkb has proved with no citation, and ships.';
COMMENT ON COLUMN sylver_book.position IS 'The label: the canonical representation without spaces, as in {16,20,34}.';
COMMENT ON COLUMN sylver_book.outcome IS 'N when the player to move wins, P when that player loses.';
COMMENT ON COLUMN sylver_book.winning_moves IS 'The winning moves that the proof found, which need not be all.';
COMMENT ON COLUMN sylver_book.command IS 'The command that proved it and wrote the row, in a checkout of cgtkb.';
COMMENT ON COLUMN sylver_book.cpu_seconds IS 'The processor time of the proof, without that of any check.';
COMMENT ON COLUMN sylver_book.memory_mb IS 'The most memory that the process held during the proof.';
COMMENT ON COLUMN sylver_book.checked IS 'independent if a certificate was verified with none of the solver''s code, NULL if none was checked.';
COMMENT ON COLUMN sylver_book.published IS 'A source that states the result; NULL if we know of none.';
