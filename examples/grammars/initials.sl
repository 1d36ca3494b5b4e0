; Examples alone: "Ada Lovelace" becomes "A. Lovelace".
(set-logic SLIA)

(synth-fun shorten ((name String)) String
  ((Text String) (Number Int))
  ((Text String (name " " "."
                 (str.++ Text Text) (str.at Text Number) (str.substr Text Number Number)))
   (Number Int (0 1 (+ Number Number) (str.len Text) (str.indexof Text Text Number)))))

(constraint (= (shorten "Ada Lovelace") "A. Lovelace"))
(constraint (= (shorten "Grace Hopper") "G. Hopper"))
(constraint (= (shorten "Émilie du Châtelet") "É. du Châtelet"))

(check-synth)
