% Missionaries and cannibals. Constants: missionaries, cannibals, boat. The boat leaves the left bank in odd steps.
#program base.
load(M,C) :- M = 0..boat, C = 0..boat, 1 <= M+C, M+C <= boat, M*(M-C) >= 0.
safe(M,C) :- M = 0..missionaries, C = 0..cannibals, M*(M-C) >= 0,
             (missionaries-M)*(missionaries-M-cannibals+C) >= 0.
left(missionaries,cannibals,0).

#program step(t).
{ row(M,C,t) : load(M,C) } = 1.
:- row(M,C,t), row(M,C,t-1).
left(M+S*A,C+S*B,t) :- left(M,C,t-1), row(A,B,t), S = 1-2*(t\2), safe(M+S*A,C+S*B).
:- not { left(M,C,t) } = 1.

#program check(t).
#external query(t).
:- query(t), not left(0,0,t).
