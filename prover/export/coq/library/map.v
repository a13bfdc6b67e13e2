
Section Map$K.
Context {$TYPES B : Type} (f : $ARROWS B).
Fixpoint map$K {n} : $LISTS pl B n :=
  match n with O => f | S n => fun $P => tie (map$K $FRONTS) (map$K $BACKS) end.
Lemma map$K_zip n : forall $P $Q, @map$K (S n) $ZIPS = zip (map$K $P) (map$K $Q).
Proof. induction n; intros; [reflexivity|]. refine (f_equal2 tie _ _); apply IHn. Qed.
Lemma get_map$K i n $P : get i (@map$K n $P) = f $GETS.
Proof. induction n; [reflexivity|]. simpl. destruct (i n); apply IHn. Qed.
Lemma at_map$K {i n $P $Q} : $ELEMENTS get i (@map$K n $P) = f $Q.
Proof. intros; subst. apply get_map$K. Qed.
End Map$K.
