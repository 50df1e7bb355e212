% The Tower of Hanoi. Constants: discs, pegs. Disc 1 is the smallest.
#program base.
disc(1..discs). peg(1..pegs).
on(D,1,0) :- disc(D).

#program step(t).
{ move(D,P,t) : disc(D), peg(P) } = 1.
moved(D,t) :- move(D,P,t).
% Disc D can neither leave nor reach peg P, which has a smaller disc.
blocked(D+1,P,t) :- on(D,P,t-1), disc(D+1).
blocked(D+1,P,t) :- blocked(D,P,t), disc(D+1).
:- move(D,P,t), blocked(D,P,t).
:- moved(D,t), on(D,P,t-1), blocked(D,P,t).
:- move(D,P,t), on(D,P,t-1).
:- moved(D,t), moved(D,t-1).
on(D,P,t) :- move(D,P,t).
on(D,P,t) :- on(D,P,t-1), not moved(D,t).
:- disc(D), not { on(D,P,t) } = 1.

#program check(t).
#external query(t).
:- query(t), disc(D), not on(D,pegs,t).
