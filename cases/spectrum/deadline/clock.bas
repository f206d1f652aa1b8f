# The low 16 bits of FRAMES. An interrupt between the two PEEKs can carry into the high byte, so that is read twice.
400 LET high=PEEK 23673: LET now=PEEK 23672+256*high
410 IF PEEK 23673=high THEN RETURN
420 GO TO 400
