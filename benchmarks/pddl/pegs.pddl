; Peg solitaire, counting jumps.
(define (domain pegs)
  (:requirements :strips)
  (:predicates (peg ?hole) (empty ?hole) (line ?from ?over ?to))

  (:action jump
    :parameters (?from ?over ?to)
    :precondition (and (line ?from ?over ?to) (peg ?from) (peg ?over) (empty ?to))
    :effect (and (not (peg ?from)) (empty ?from) (not (peg ?over)) (empty ?over) (not (empty ?to)) (peg ?to))))
