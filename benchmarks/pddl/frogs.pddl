; Frogs and toads. A cell holds a frog, a toad or a gap.
(define (domain frogs)
  (:requirements :strips)
  (:predicates (at ?cell ?kind) (gap ?kind) (ahead ?kind ?from ?to) (other ?kind ?other))

  (:action slide
    :parameters (?kind ?gap ?from ?to)
    :precondition (and (gap ?gap) (ahead ?kind ?from ?to) (at ?from ?kind) (at ?to ?gap))
    :effect (and (not (at ?from ?kind)) (at ?from ?gap) (not (at ?to ?gap)) (at ?to ?kind)))

  (:action jump
    :parameters (?kind ?other ?gap ?from ?over ?to)
    :precondition (and (gap ?gap) (other ?kind ?other) (ahead ?kind ?from ?over) (ahead ?kind ?over ?to)
                       (at ?from ?kind) (at ?over ?other) (at ?to ?gap))
    :effect (and (not (at ?from ?kind)) (at ?from ?gap) (not (at ?to ?gap)) (at ?to ?kind))))
