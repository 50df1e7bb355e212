; Sokoban by fewest pushes, with a name for each box. That makes more states, but gives heuristics a variable for
; each box to follow.
(define (domain sokoban-named)
  (:requirements :strips :action-costs)
  (:predicates (player ?cell) (at ?box ?cell) (home ?box) (clear ?cell)
               (next ?way ?cell ?other) (goal ?cell) (plain ?cell))
  (:functions (total-cost))

  (:action walk
    :parameters (?way ?from ?to)
    :precondition (and (next ?way ?from ?to) (player ?from) (clear ?to))
    :effect (and (not (player ?from)) (player ?to)))

  (:action push-to-goal
    :parameters (?box ?way ?from ?to ?beyond)
    :precondition (and (next ?way ?from ?to) (next ?way ?to ?beyond) (goal ?beyond)
                       (player ?from) (at ?box ?to) (clear ?beyond))
    :effect (and (not (player ?from)) (player ?to) (not (at ?box ?to)) (clear ?to)
                 (not (clear ?beyond)) (at ?box ?beyond) (home ?box) (increase (total-cost) 1)))

  (:action push-to-plain
    :parameters (?box ?way ?from ?to ?beyond)
    :precondition (and (next ?way ?from ?to) (next ?way ?to ?beyond) (plain ?beyond)
                       (player ?from) (at ?box ?to) (clear ?beyond))
    :effect (and (not (player ?from)) (player ?to) (not (at ?box ?to)) (clear ?to)
                 (not (clear ?beyond)) (at ?box ?beyond) (not (home ?box)) (increase (total-cost) 1))))
