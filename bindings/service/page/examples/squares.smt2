; Is 65 a sum of two squares in two ways? It is, so this has a model.
(set-logic QF_NIA)
(declare-const a Int)
(declare-const b Int)
(declare-const c Int)
(declare-const d Int)
(assert (< 0 a c d b 9))
(assert (= (+ (* a a) (* b b)) (+ (* c c) (* d d)) 65))
(check-sat)
