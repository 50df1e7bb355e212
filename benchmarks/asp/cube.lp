% The 2x2x2 cube. A corner is at the place of one of its stickers, which settles both position and twist.
% Facts: start(Corner,Place), goal(Corner,Place), sends(Turn,Place,Place), face(Turn,Face).
#program base.
at(C,P,0) :- start(C,P).

#program step(t).
{ turn(M,t) : face(M,_) } = 1.
turned(F,t) :- turn(M,t), face(M,F).
:- turned(F,t), turned(F,t-1).
at(C,Q,t) :- at(C,P,t-1), turn(M,t), sends(M,P,Q).
:- start(C,_), not { at(C,P,t) } = 1.

#program check(t).
#external query(t).
:- query(t), goal(C,P), not at(C,P,t).
