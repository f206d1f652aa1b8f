# A countdown driven by samples of a 16-bit clock.
# In: now, duration. Out: remaining, active, expired, elapsed.

# Init
1000 LET previous=now: LET elapsed=0

# Stop
1100 LET remaining=0: LET active=0: LET expired=0: RETURN

# Start
1200 LET remaining=duration: LET active=duration<>0: LET expired=0: RETURN

# Poll
1300 LET elapsed=now-previous+(65536 AND now<previous)
1310 LET previous=now: LET expired=0
1320 IF active THEN LET remaining=remaining-elapsed: IF remaining<=0 THEN GO SUB 1100: LET expired=1
1330 RETURN
