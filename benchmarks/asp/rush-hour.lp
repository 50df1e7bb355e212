% Rush Hour. Facts: start(Car,Place), goal(Car,Place), covers(Car,Place,Cell). Places count along the car's lane.
#program base.
place(V,P) :- covers(V,P,_).
at(V,P,0) :- start(V,P).

#program step(t).
{ move(V,P,t) : place(V,P) } = 1.
moved(V,t) :- move(V,P,t).
:- move(V,P,t), at(V,P,t-1).
:- moved(V,t), moved(V,t-1).
at(V,P,t) :- move(V,P,t).
at(V,P,t) :- at(V,P,t-1), not moved(V,t).
% A car sweeps every place from its old one to its new one, and no cell is swept by two cars.
sweeps(V,C,t) :- at(V,P,t-1), at(V,Q,t), covers(V,R,C), (R-P)*(R-Q) <= 0.
:- covers(_,_,C), 2 { sweeps(V,C,t) }.

#program check(t).
#external query(t).
:- query(t), goal(V,P), not at(V,P,t).
