; Lights Out with conditional effects.
(define (domain lights-out-adl)
  (:requirements :adl)
  (:predicates (lit ?light) (switches ?light ?other))

  (:action press
    :parameters (?light)
    :precondition (and)
    :effect (forall (?other)
              (and (when (and (switches ?light ?other) (lit ?other)) (not (lit ?other)))
                   (when (and (switches ?light ?other) (not (lit ?other))) (lit ?other))))))
