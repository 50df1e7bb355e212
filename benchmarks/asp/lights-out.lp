% Lights Out, one press in each step. Facts: start(Light), switches(Light,Light).
% Like Fewest's model, it states the moves and is not told that presses commute.
#program base.
lit(L,0) :- start(L).

#program step(t).
{ press(L,t) : switches(L,L) } = 1.
:- press(L,t), press(L,t-1).
switched(M,t) :- press(L,t), switches(L,M).
lit(L,t) :- switched(L,t), not lit(L,t-1).
lit(L,t) :- lit(L,t-1), not switched(L,t).

#program check(t).
#external query(t).
:- query(t), lit(L,t).
