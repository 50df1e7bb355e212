; Sokoban by fewest pushes: walking is free. Boxes are interchangeable.
(define (domain sokoban)
  (:requirements :strips :action-costs)
  (:predicates (player ?cell) (box ?cell) (clear ?cell) (next ?way ?cell ?other))
  (:functions (total-cost))

  (:action walk
    :parameters (?way ?from ?to)
    :precondition (and (next ?way ?from ?to) (player ?from) (clear ?to))
    :effect (and (not (player ?from)) (player ?to)))

  (:action push
    :parameters (?way ?from ?to ?beyond)
    :precondition (and (next ?way ?from ?to) (next ?way ?to ?beyond) (player ?from) (box ?to) (clear ?beyond))
    :effect (and (not (player ?from)) (player ?to) (not (box ?to)) (clear ?to) (not (clear ?beyond)) (box ?beyond)
                 (increase (total-cost) 1))))
