# SPACE takes a turn. T turns the deadline on and off. Q leaves.
 10 CLEAR 49999
 20 BORDER 1: PAPER 1: INK 7: CLS
 30 LET duration=200
 40 LET turn=0: LET expiries=0: LET held=0
 50 GO SUB 400: GO SUB 1000: GO SUB 3000
 60 PRINT AT 8,11;"DEADLINE";AT 20,1;"SPACE move   T timer   Q quit"
 70 GO SUB 300

100 GO SUB 400: GO SUB 1300
# A key counts once, until it has been let go.
110 LET k$=INKEY$: LET key=CODE k$ AND NOT held: LET held=k$<>""
120 IF key=CODE "q" AND NOT expired THEN GO TO 200
130 GO SUB 2000: IF changed THEN GO SUB 300
140 GO SUB 3100: GO TO 100

# Q must be up again before the editor takes over, or it would type PLOT.
200 IF INKEY$<>"" THEN GO TO 200
210 STOP

300 PRINT AT 11,3;"TURN ";turn;TAB 12;"MISSED ";expiries;TAB 23;"TIMED" AND active;TAB 29: RETURN
