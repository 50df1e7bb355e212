% Klotski, with blocks of one shape interchangeable. A block is at its top left cell.
% Facts: start(Shape,Cell), goal(Shape,Cell), empty(Cell), and takes or leaves(Shape,From,To,Cell) for each step.
#program base.
at(S,C,0) :- start(S,C).
free(C,0) :- empty(C).

#program step(t).
{ move(S,C,D,t) : takes(S,C,D,_) } = 1.
:- move(S,C,D,t), not at(S,C,t-1).
:- move(S,C,D,t), move(S,D,C,t-1).
taken(E,t) :- move(S,C,D,t), takes(S,C,D,E).
:- taken(C,t), not free(C,t-1).
moved(C,t) :- move(S,C,D,t).
at(S,D,t) :- move(S,C,D,t).
at(S,C,t) :- at(S,C,t-1), not moved(C,t).
free(E,t) :- move(S,C,D,t), leaves(S,C,D,E).
free(C,t) :- free(C,t-1), not taken(C,t).

#program check(t).
#external query(t).
:- query(t), goal(S,C), not at(S,C,t).
