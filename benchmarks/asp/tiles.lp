% Sliding tiles. Facts: start(Tile,Cell), goal(Tile,Cell), next(Way,Cell,Cell). Tile 0 is the blank.
#program base.
at(T,C,0) :- start(T,C).

#program step(t).
{ at(0,D,t) : next(_,C,D) } = 1 :- at(0,C,t-1).
:- not { at(0,C,t) } = 1.
:- at(0,C,t), at(0,C,t-2).
at(T,C,t) :- at(0,C,t-1), next(_,C,D), at(0,D,t), at(T,D,t-1), T > 0.
at(T,C,t) :- at(T,C,t-1), not at(0,C,t), T > 0.

#program check(t).
#external query(t).
:- query(t), goal(T,C), not at(T,C,t).
