; Klotski. Blocks of one shape are interchangeable, and a block is `at` its top left cell.
; A step takes and leaves one cell or two, as the block is narrow or broad in that direction.
(define (domain klotski)
  (:requirements :strips)
  (:predicates (at ?cell ?shape) (free ?cell)
               (narrow ?shape ?from ?to ?taken ?left)
               (broad ?shape ?from ?to ?taken1 ?taken2 ?left1 ?left2))

  (:action step-narrow
    :parameters (?shape ?from ?to ?taken ?left)
    :precondition (and (narrow ?shape ?from ?to ?taken ?left) (at ?from ?shape) (free ?taken))
    :effect (and (not (at ?from ?shape)) (at ?to ?shape) (not (free ?taken)) (free ?left)))

  (:action step-broad
    :parameters (?shape ?from ?to ?taken1 ?taken2 ?left1 ?left2)
    :precondition (and (broad ?shape ?from ?to ?taken1 ?taken2 ?left1 ?left2)
                       (at ?from ?shape) (free ?taken1) (free ?taken2))
    :effect (and (not (at ?from ?shape)) (at ?to ?shape)
                 (not (free ?taken1)) (not (free ?taken2)) (free ?left1) (free ?left2))))
