"""What the tables of a result say, in the shapes in which a report or a paper shows it."""
