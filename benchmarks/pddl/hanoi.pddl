; The Tower of Hanoi in STRIPS: a disc lies on a larger disc or on a peg.
(define (domain hanoi)
  (:requirements :strips :equality :negative-preconditions)
  (:predicates (on ?disc ?base) (clear ?base) (fits ?disc ?base))

  (:action move
    :parameters (?disc ?from ?to)
    :precondition (and (fits ?disc ?to) (not (= ?from ?to)) (on ?disc ?from) (clear ?disc) (clear ?to))
    :effect (and (not (on ?disc ?from)) (clear ?from) (not (clear ?to)) (on ?disc ?to))))
