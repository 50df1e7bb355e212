% Sokoban by fewest pushes: a step is one push, from any cell to which the player can walk.
% Facts: player(Cell), start(Cell) for each box, goal(Cell), next(Way,Cell,Cell).
#program base.
line(A,B,C) :- next(W,A,B), next(W,B,C).
player(C,0) :- player(C).
box(C,0) :- start(C).

#program step(t).
reaches(C,t) :- player(C,t-1).
reaches(D,t) :- reaches(C,t), next(_,C,D), not box(D,t-1).
{ push(A,B,C,t) : line(A,B,C) } = 1.
:- push(A,B,C,t), not reaches(A,t).
:- push(A,B,C,t), not box(B,t-1).
:- push(A,B,C,t), box(C,t-1).
player(B,t) :- push(A,B,C,t).
box(C,t) :- push(A,B,C,t).
box(C,t) :- box(C,t-1), not player(C,t).

#program check(t).
#external query(t).
:- query(t), goal(C), not box(C,t).
