% Water jugs, with a tap and a drain. Facts: size(Jug,Amount), want(Amount) in any jug.
#program base.
jug(J) :- size(J,_).
holds(J,0,0) :- jug(J).

#program step(t).
{ fill(J,t) : jug(J); empty(J,t) : jug(J); pour(J,K,t) : jug(J), jug(K), J != K } = 1.
poured(J,K,A,t) :- pour(J,K,t), holds(J,A,t-1), holds(K,B,t-1), size(K,S), A <= S-B.
poured(J,K,S-B,t) :- pour(J,K,t), holds(J,A,t-1), holds(K,B,t-1), size(K,S), A > S-B.
:- poured(J,K,0,t).
becomes(J,S,t) :- fill(J,t), size(J,S).
becomes(J,0,t) :- empty(J,t).
becomes(J,A-N,t) :- poured(J,K,N,t), holds(J,A,t-1), N <= A.
becomes(K,B+N,t) :- poured(J,K,N,t), holds(K,B,t-1), size(K,S), B+N <= S.
:- becomes(J,A,t), holds(J,A,t-1).
holds(J,A,t) :- becomes(J,A,t).
holds(J,A,t) :- holds(J,A,t-1), not becomes(J,_,t).
:- jug(J), not { holds(J,A,t) } = 1.

#program check(t).
#external query(t).
:- query(t), want(A), not holds(_,A,t).
