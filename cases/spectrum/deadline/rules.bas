# One pass of the rules, after a poll. In: expired, key. Out: turn, expiries, changed.
2000 LET changed=1
2010 IF expired THEN LET expiries=(expiries+1) AND expiries<255: GO SUB 2100: GO TO 1200
2020 IF key=CODE "t" THEN GO TO (1100 AND active)+(1200 AND NOT active)
2030 IF key=CODE " " THEN GO SUB 2100: IF active THEN GO TO 1200
2040 LET changed=key=CODE " ": RETURN

2100 LET turn=(turn+1) AND turn<255: RETURN
