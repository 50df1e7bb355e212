; The Tower of Hanoi with just a peg for each disc. The translator turns the quantifier into axioms.
(define (domain hanoi-adl)
  (:requirements :adl)
  (:predicates (on ?disc ?peg) (smaller ?disc ?larger) (peg ?peg))

  (:action move
    :parameters (?disc ?from ?to)
    :precondition (and (peg ?to) (not (= ?from ?to)) (on ?disc ?from)
                       (not (exists (?other) (and (smaller ?other ?disc) (on ?other ?from))))
                       (not (exists (?other) (and (smaller ?other ?disc) (on ?other ?to)))))
    :effect (and (not (on ?disc ?from)) (on ?disc ?to))))
