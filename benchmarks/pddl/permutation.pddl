; Pancakes and the cube in STRIPS. A move sends many pieces to new places at once, and an action for every
; arrangement of them would be too many. So choosing a move costs 1, and then the pieces follow in turn, for nothing.
(define (domain permutation)
  (:requirements :strips :action-costs)
  (:predicates (at ?piece ?place) (idle) (making ?move) (due ?piece)
               (move ?move) (sends ?move ?from ?to) (first ?piece) (next ?piece ?other) (last ?piece))
  (:functions (total-cost))

  (:action choose
    :parameters (?move ?piece)
    :precondition (and (move ?move) (first ?piece) (idle))
    :effect (and (not (idle)) (making ?move) (due ?piece) (increase (total-cost) 1)))

  (:action send
    :parameters (?move ?piece ?next ?from ?to)
    :precondition (and (sends ?move ?from ?to) (next ?piece ?next) (making ?move) (due ?piece) (at ?piece ?from))
    :effect (and (not (at ?piece ?from)) (at ?piece ?to) (not (due ?piece)) (due ?next)))

  (:action send-last
    :parameters (?move ?piece ?from ?to)
    :precondition (and (sends ?move ?from ?to) (last ?piece) (making ?move) (due ?piece) (at ?piece ?from))
    :effect (and (not (at ?piece ?from)) (at ?piece ?to) (not (due ?piece)) (not (making ?move)) (idle))))
