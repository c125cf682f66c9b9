; Prints the primes below 30.
(define has-no-factor (fn (n factor)
  (if (< n (* factor factor)) 1
    (if (% n factor) (has-no-factor n (+ factor 1)) 0))))

(define each (fn (from to work)
  (if (< from to) (do (work from) (each (+ from 1) to work)) 0)))

(each 2 30 (fn (n) (if (has-no-factor n 2) (print n) 0)))
