% Frogs and toads. Constants: frogs, toads.
#program base.
cell(1..frogs+toads+1).
forward(frog,1). forward(toad,-1).
other(frog,toad). other(toad,frog).
at(1..frogs,frog,0). at(frogs+1,empty,0). at(frogs+2..frogs+toads+1,toad,0).
goal(1..toads,toad). goal(toads+1,empty). goal(toads+2..frogs+toads+1,frog).

#program step(t).
{ move(A,C,C+D*N,t) : forward(A,D), cell(C), N=1..2, cell(C+D*N) } = 1.
:- move(A,C,L,t), not at(C,A,t-1).
:- move(A,C,L,t), not at(L,empty,t-1).
:- move(A,C,L,t), |C-L| = 2, other(A,B), not at((C+L)/2,B,t-1).
at(C,empty,t) :- move(A,C,L,t).
at(L,A,t) :- move(A,C,L,t).
changed(C,t) :- move(A,C,L,t).
changed(L,t) :- move(A,C,L,t).
at(C,A,t) :- at(C,A,t-1), not changed(C,t).

#program check(t).
#external query(t).
:- query(t), goal(C,A), not at(C,A,t).
