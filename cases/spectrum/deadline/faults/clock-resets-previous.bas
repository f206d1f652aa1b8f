# Broken on purpose: it overwrites previous, so the clock moves but no time ever elapses.
400 LET high=PEEK 23673: LET now=PEEK 23672+256*high
410 IF PEEK 23673=high THEN LET previous=now: RETURN
420 GO TO 400
