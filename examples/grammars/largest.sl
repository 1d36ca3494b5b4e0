; A relation, and no grammar: the result is one of three integers, and none is above it.
(set-logic LIA)

(synth-fun largest ((a Int) (b Int) (c Int)) Int)

(declare-var a Int)
(declare-var b Int)
(declare-var c Int)
(constraint (and (>= (largest a b c) a) (>= (largest a b c) b) (>= (largest a b c) c)))
(constraint (or (= (largest a b c) a) (= (largest a b c) b) (= (largest a b c) c)))

(check-synth)
