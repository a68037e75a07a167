T = dict(
    flat=0.02, lm_step=20, lm_sound=50, noslot=0, lm_pow=1.0, lm_bonus=1.0, bias=0.0, usual=0.0,
    familiar=0.5, redup=1.0, unmarked=1.0, boundary=1.5, sweeps=2, proposals=0, newton=6, most=0.97,
    sat=2.0, sub_leaf=0.0, sub_inner=-0.7, s_all=1.0, s_sound=0.5, s_branch=0.7, s_bk=0.5, family=5.0,
    alpha=2.0, penalty=4.0, discount=0.7, noise=0.02,
    final=0.5, loss_pow=1.0, loss=0.0, l_place=0.5, l_sound=0.5, l_branch=0.5, l_bplace=1.0, l_bsound=1.5, l_cell=1.0,
    insert=-5.0, i_place=0.3, i_branch=0.3, i_cell=0.7, i_alpha=10.0, i_scale=1.0,
    gain_leaf=-3.0, gain_inner=-4.0, lose_leaf=-4.0, lose_inner=-5.0, gain_back=0.0, lose_back=0.0, gain_more=-0.3, lose_more=-0.5,
    rounds=5, realign=(1, 2), restore=(), r_smooth=2, r_regular=0.5, r_loss=0.05, r_same=2.0, bias_v=0.0, trust=0.0, warm=0, gap_rounds=-1, gap_boost=2.0, gap_share=0.2, gap_rare=0.5, redup_top=1.0, redup_loss=1.0, mix=0.05, qpow=1.0, stab=1.0,
)
