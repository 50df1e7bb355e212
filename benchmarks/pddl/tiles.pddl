; Sliding tiles.
(define (domain tiles)
  (:requirements :strips)
  (:predicates (at ?tile ?cell) (blank ?cell) (beside ?cell ?other))

  (:action slide
    :parameters (?tile ?from ?to)
    :precondition (and (beside ?from ?to) (at ?tile ?from) (blank ?to))
    :effect (and (not (at ?tile ?from)) (blank ?from) (not (blank ?to)) (at ?tile ?to))))
