% Peg solitaire. Facts: start(Hole), line(From,Over,To), and goal(Hole) wherever the last peg may end.
#program base.
peg(H,0) :- start(H).

#program step(t).
{ jump(A,B,C,t) : line(A,B,C) } = 1.
emptied(A,t) :- jump(A,B,C,t).
emptied(B,t) :- jump(A,B,C,t).
filled(C,t) :- jump(A,B,C,t).
:- emptied(H,t), not peg(H,t-1).
:- filled(H,t), peg(H,t-1).
peg(H,t) :- filled(H,t).
peg(H,t) :- peg(H,t-1), not emptied(H,t).

#program check(t).
#external query(t).
% Every jump removes one peg, so one is left after one jump fewer than there were pegs.
:- query(t), not { start(H) } = t+1.
:- query(t), peg(H,t), not goal(H).
