; Looks for a genlock as a system does: it sets ERSY, and sees whether the beam counters still run.

VHPOSR  equ     $dff006
INTENA  equ     $dff09a
DMACON  equ     $dff096
BPLCON0 equ     $dff100
COLOR   equ     $0200
ERSY    equ     $0002

        move.w  #$4000,INTENA
        move.w  #$7fff,DMACON           ; or the system's Copper list would write BPLCON0
        lea     results(pc),a0
.line   cmp.b   #100,VHPOSR
        bne     .line
        move.w  #COLOR|ERSY,BPLCON0
        bsr     moves
        move.b  d0,(a0)
        move.w  #COLOR,BPLCON0
        bsr     moves
        move.b  d0,1(a0)

        move.l  #$1a2b3c4d,4(a0)
        move.l  #239,8(a0)
.stay   bra     .stay

; Gives 1 in D0 if the counters differ between two reads, each of which comes after some lines.
moves   bsr     pause
        move.w  VHPOSR,d1
        bsr     pause
        cmp.w   VHPOSR,d1
        sne     d0
        neg.b   d0
        rts

pause   move.w  #200,d0
.next   dbf     d0,.next
        rts

results ds.l    3
