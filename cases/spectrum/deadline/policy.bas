# Gives the rules one pass for each row that arrives at 50300, with a key and an expiry as simultaneous as can be.
 10 CLEAR 49999
 20 LET turn=0: LET expiries=0: GO SUB 3000: POKE 50018,202

100 IF NOT PEEK 50304 THEN GO TO 100
110 POKE 50304,0
120 LET now=0: GO SUB 1000
130 LET duration=PEEK 50301: IF PEEK 50300 THEN GO SUB 1200
140 LET now=PEEK 50302: GO SUB 1300
150 LET key=PEEK 50303: GO SUB 2000
160 GO SUB 3100: GO TO 100
