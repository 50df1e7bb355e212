% The jealous husbands. Constants: couples, boat. The boat leaves bank 0 in odd steps, and bank 1 in even ones.
#program base.
couple(1..couples).
person(husband(N);wife(N)) :- couple(N).
on(P,0,0) :- person(P).

#program step(t).
1 { rows(P,t) : person(P) } boat.
:- rows(P,t), on(P,t\2,t-1).
on(P,t\2,t) :- rows(P,t).
on(P,B,t) :- on(P,B,t-1), not rows(P,t).
:- rows(wife(N),t), not rows(husband(N),t), rows(husband(_),t).
:- on(wife(N),B,t), not on(husband(N),B,t), on(husband(_),B,t).

#program check(t).
#external query(t).
:- query(t), on(P,0,t).
