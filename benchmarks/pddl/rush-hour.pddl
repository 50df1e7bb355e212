; Rush Hour, with an action for each length of vehicle and of slide. The vehicle begins on the first of the cells
; ?a, ?b, ... and ends on the last. It is `at` its top left cell, which `span` gives for its rear and front.
(define (domain rush-hour)
  (:requirements :strips)
  (:predicates (at ?vehicle ?cell) (free ?cell) (car ?vehicle) (truck ?vehicle) (drives ?vehicle ?way)
               (next ?way ?cell ?other) (span ?first ?rear ?front))

  (:action car-by-1
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c)
    :precondition (and (car ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?b) (span ?to ?b ?c)
                       (next ?way ?a ?b) (next ?way ?b ?c)
                       (at ?vehicle ?from) (free ?c))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (not (free ?c))))

  (:action car-by-2
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d)
    :precondition (and (car ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?b) (span ?to ?c ?d)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d)
                       (at ?vehicle ?from) (free ?c) (free ?d))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (free ?b) (not (free ?c)) (not (free ?d))))

  (:action car-by-3
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d ?e)
    :precondition (and (car ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?b) (span ?to ?d ?e)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d) (next ?way ?d ?e)
                       (at ?vehicle ?from) (free ?c) (free ?d) (free ?e))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (free ?b) (not (free ?d)) (not (free ?e))))

  (:action car-by-4
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d ?e ?f)
    :precondition (and (car ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?b) (span ?to ?e ?f)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d) (next ?way ?d ?e) (next ?way ?e ?f)
                       (at ?vehicle ?from) (free ?c) (free ?d) (free ?e) (free ?f))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (free ?b) (not (free ?e)) (not (free ?f))))

  (:action truck-by-1
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d)
    :precondition (and (truck ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?c) (span ?to ?b ?d)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d)
                       (at ?vehicle ?from) (free ?d))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (not (free ?d))))

  (:action truck-by-2
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d ?e)
    :precondition (and (truck ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?c) (span ?to ?c ?e)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d) (next ?way ?d ?e)
                       (at ?vehicle ?from) (free ?d) (free ?e))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (free ?b) (not (free ?d)) (not (free ?e))))

  (:action truck-by-3
    :parameters (?vehicle ?way ?from ?to ?a ?b ?c ?d ?e ?f)
    :precondition (and (truck ?vehicle) (drives ?vehicle ?way) (span ?from ?a ?c) (span ?to ?d ?f)
                       (next ?way ?a ?b) (next ?way ?b ?c) (next ?way ?c ?d) (next ?way ?d ?e) (next ?way ?e ?f)
                       (at ?vehicle ?from) (free ?d) (free ?e) (free ?f))
    :effect (and (not (at ?vehicle ?from)) (at ?vehicle ?to)
                 (free ?a) (free ?b) (free ?c) (not (free ?d)) (not (free ?e)) (not (free ?f)))))
