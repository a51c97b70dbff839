; extension
(declare-const s (Set Int))
(declare-const t (Set Int))

(assert (set.member 1 s))
(assert (= t (set.complement s)))
(assert (set.member 2 t))
(assert (not (set.member 3 (as set.universe (Set Int)))))
(check-sat) ; sat
(check-sat-assuming ((not (set.member 1 (as set.universe (Set Int)))))) ; no model
(check-sat-assuming ((set.member 1 t))) ; no model

(declare-fun f (Int) (Set Int))
(declare-datatype D ((mk (field (Set Int)))))
(declare-const d D)
(declare-const a (Array Int (Set Int)))
(declare-const b Bool)
(define-fun U () (Set Int) (as set.universe (Set Int)))
(define-fun has ((n Int)) Bool (set.member 3 (f n)))
(check-sat-assuming ((set.member 4 (f 0)))) ; sat
(check-sat-assuming ((set.member 4 (field d)) (set.member 5 (select a 0)))) ; sat
(check-sat-assuming ((set.member 3 (set.insert 3 s)))) ; sat
(check-sat-assuming ((set.member 3 (f 0)))) ; no model
(check-sat-assuming ((let ((n 1)) (set.member 3 (f n))))) ; no model
(check-sat-assuming ((has 0))) ; no model
(check-sat-assuming ((distinct (field d) (set.complement (set.complement (field d)))))) ; no model
(check-sat-assuming ((not (set.subset (select a 0) U)))) ; no model
(check-sat-assuming ((not (set.subset (set.insert 7 s) U)))) ; no model
(check-sat-assuming ((set.member 3 (set.union U (set.singleton 3))))) ; no model
(check-sat-assuming ((set.member 7 (set.minus (set.singleton 7) U)))) ; no model
(check-sat-assuming ((set.member 3 (set.insert 3 (as set.universe (Set Int)))))) ; no model
(check-sat-assuming ((exists ((v (Set Int))) (not (set.subset v U))))) ; no model
(check-sat-assuming ((set.member 3 (ite b (set.singleton 3) t)) (not b))) ; no model
(check-sat-assuming ((set.member 3 (ite b (set.singleton 3) (set.singleton 4))))) ; no model
(check-sat-assuming ((= (set.card s) 1) (not (set.member 3 s)))) ; no model
(check-sat-assuming ((= (set.card s) 1) (not (set.member 4 s)))) ; sat

; cvc5 finds models of these.
(check-sat-assuming ((= d (mk (set.singleton 3))))) ; no refutation
(check-sat-assuming ((forall ((v (Set Int))) (set.subset v U)))) ; no refutation
