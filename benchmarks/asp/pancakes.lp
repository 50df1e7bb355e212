% Pancakes. Facts: start(Pancake,Depth), goal(Pancake,Depth). The top is at depth 1.
#program base.
at(P,D,0) :- start(P,D).

#program step(t).
{ flip(N,t) : start(_,N), N > 1 } = 1.
:- flip(N,t), flip(N,t-1).
flipped(1..N,t) :- flip(N,t).
at(P,N+1-D,t) :- at(P,D,t-1), flip(N,t), D <= N.
at(P,D,t) :- at(P,D,t-1), not flipped(D,t).
:- start(P,_), not { at(P,D,t) } = 1.

#program check(t).
#external query(t).
:- query(t), goal(P,D), not at(P,D,t).
