# The observer block at 50000. Its marker is down while it is being written.
3000 POKE 50016,165: POKE 50017,90: RETURN

3100 POKE 50018,0
3110 POKE 50000,turn: POKE 50001,expiries: POKE 50002,active: POKE 50003,expired
3120 LET a=50004: LET w=remaining: GO SUB 3200
3130 LET w=now: GO SUB 3200: LET w=previous: GO SUB 3200
3140 LET w=elapsed: GO SUB 3200: LET w=duration: GO SUB 3200
3150 POKE 50018,202: RETURN

# Stores the low 16 bits of w, so that a wrong value is observed and does not stop the program.
3200 IF w<0 OR w>65535 THEN LET w=w-65536*INT (w/65536)
3210 LET h=INT (w/256): POKE a,w-256*h: POKE a+1,h: LET a=a+2: RETURN
