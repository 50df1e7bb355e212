% Knights change places. Facts: start(Colour,Square), goal(Colour,Square), leap(Square,Square).
#program base.
on(K,S,0) :- start(K,S).

#program step(t).
{ move(A,B,t) : leap(A,B) } = 1.
:- move(A,B,t), move(B,A,t-1).
left(A,t) :- move(A,B,t).
:- left(A,t), not on(_,A,t-1).
:- move(A,B,t), on(_,B,t-1).
on(K,B,t) :- move(A,B,t), on(K,A,t-1).
on(K,S,t) :- on(K,S,t-1), not left(S,t).

#program check(t).
#external query(t).
:- query(t), goal(K,S), not on(K,S,t).
