Variable $T_inverse : $T -> $T.
Hypothesis $T_inverts : forall a, a <> $T_zero -> $T_mul ($T_inverse a) a = $T_one.
Hypothesis $T_inverse_zero : $T_inverse $T_zero = $T_zero.
Definition $T_div a b := $T_mul a ($T_inverse b).
Definition $T_pow a (z : Z) := if z <? 0 then $T_inverse ($T_times (Z.to_nat (- z)) a) else $T_times (Z.to_nat z) a.

Lemma $T_number_nonzero z : (z mod $CHARACTERISTIC =? 0) = false -> $T_of z <> $T_zero.
Proof. rewrite $T_characteristic. apply Z.eqb_neq. Qed.
Lemma $T_field : field_theory $T_zero $T_one $T_add $T_mul $T_sub $T_neg $T_div $T_inverse eq.
Proof. split; auto. exact ($T_number_nonzero 1 eq_refl). Qed.
Add Field $T_is_field : $T_field (morphism $T_numbers, constants [$T_constant]).

Lemma $T_cases a : a = $T_zero \/ a <> $T_zero.
Proof. rewrite <- $T_equal_spec. destruct ($T_equal a $T_zero); auto. Qed.
Lemma $T_product_nonzero a b : a <> $T_zero -> b <> $T_zero -> $T_mul a b <> $T_zero.
Proof. intros Ha Hb H. apply Hb. replace b with ($T_div ($T_mul a b) a) by (field; exact Ha). rewrite H. field. exact Ha. Qed.
Ltac $T_nonzero :=
  repeat split; repeat apply $T_product_nonzero;
  first [assumption | exact ($T_number_nonzero 1 eq_refl) | apply $T_number_nonzero; reflexivity].
Ltac $T_len_nonzero n := apply $T_number_nonzero; rewrite Zmod_0_r; generalize (len_positive n); lia.
Lemma $T_inverse_mul a b : $T_inverse ($T_mul a b) = $T_mul ($T_inverse a) ($T_inverse b).
Proof.
  destruct ($T_cases a) as [-> | Ha]; [|destruct ($T_cases b) as [-> | Hb]; [|field; $T_nonzero]];
  (replace ($T_mul _ _) with $T_zero at 1 by ring); rewrite $T_inverse_zero; ring.
Qed.
Lemma $T_inverse_neg a : $T_inverse ($T_neg a) = $T_mul ($T_of (-1)) ($T_inverse a).
Proof.
  replace ($T_neg a) with ($T_mul ($T_of (-1)) a) by ring. rewrite $T_inverse_mul. f_equal.
  field; $T_nonzero.
Qed.
Lemma $T_inverse_twice a : $T_inverse ($T_inverse a) = a.
Proof. destruct ($T_cases a) as [-> | Ha]; [rewrite !$T_inverse_zero; reflexivity | field; $T_nonzero]. Qed.

(** The inverse of what may be 0 is an unknown. *)
Ltac $T_algebra :=
  multiply_out $T_pow $T_times; unfold $T_div;
  repeat match goal with
         | |- context [$T_inverse ($T_mul ?a ?b)] => rewrite ($T_inverse_mul a b)
         | |- context [$T_inverse ($T_neg ?a)] => rewrite ($T_inverse_neg a)
         | |- context [$T_inverse ($T_inverse ?a)] => rewrite ($T_inverse_twice a)
         | |- context [$T_inverse ($T_of 0)] => rewrite ($T_inverse_zero : $T_inverse ($T_of 0) = $T_zero)
         end;
  repeat match goal with
         | |- context [$T_inverse ?a] =>
             assert_fails (assert (a <> $T_zero) by $T_nonzero); generalize ($T_inverse a); intro
         end;
  first [ring | field; $T_nonzero].
