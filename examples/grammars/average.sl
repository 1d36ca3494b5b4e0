; A reference function: the average of two bytes, to be found without the ninth bit.
(set-logic BV)
(define-sort Byte () (_ BitVec 8))

(define-fun widen ((a Byte)) (_ BitVec 9) ((_ zero_extend 1) a))
(define-fun half ((a Byte)) Byte (bvlshr a #x01))

(synth-fun average ((x Byte) (y Byte)) Byte
  ((B Byte))
  ((B Byte (x y (half B) (bvnot B) (bvand B B) (bvor B B) (bvxor B B) (bvadd B B) (bvsub B B)))))

(declare-var x Byte)
(declare-var y Byte)
(constraint (= (average x y) (let ((sum (bvadd (widen x) (widen y)))) ((_ extract 8 1) sum))))

(check-synth)
