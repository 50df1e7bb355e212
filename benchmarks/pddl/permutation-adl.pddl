; Pancakes and the cube with conditional effects: a move copies what is in one place to another.
; A place holds its piece's number in binary. The translator finds no invariants under conditional effects, so an
; atom for each piece and place would make far wider states.
(define (domain permutation-adl)
  (:requirements :adl)
  (:predicates (set ?place ?bit) (bit ?bit) (move ?move) (sends ?move ?from ?to))

  (:action make
    :parameters (?move)
    :precondition (move ?move)
    :effect (forall (?bit ?from ?to)
              (and (when (and (sends ?move ?from ?to) (bit ?bit) (set ?from ?bit)) (set ?to ?bit))
                   (when (and (sends ?move ?from ?to) (bit ?bit) (not (set ?from ?bit))) (not (set ?to ?bit)))))))
