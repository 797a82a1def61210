import math

import pytest
import torch
from pytest import approx
from torch import tensor
from torch.testing import assert_close

from noisebench.errors import InputError
from noisebench.models import functional as F


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_token_cut_zeroes_whole_tokens():
    cut = F.token_cut(torch.ones(100, 100, 3), 0.3)
    assert set(cut.sum(2).flatten().tolist()) == {0, 3}
    assert cut.mean() == approx(0.7, abs=0.02)


def test_feature_cut_zeroes_a_feature_along_a_row():
    cut = F.feature_cut(torch.ones(100, 3, 100), 0.3)
    assert set(cut.sum(1).flatten().tolist()) == {0, 3}
    assert cut.mean() == approx(0.7, abs=0.02)
    assert not cut[0].equal(cut[1])


def test_dropout_treats_each_element_apart_and_keeps_the_mean():
    dropped = F.dropout(torch.ones(101, 99, 3), 0.75)
    assert set(dropped.sum(2).flatten().tolist()) == {0, 4, 8, 12}
    assert dropped.mean() == approx(1, abs=0.04)


@pytest.mark.parametrize("cut", [F.token_cut, F.feature_cut, F.dropout])
def test_rates_and_types(cut):
    values = torch.randn(50, 50, 50, dtype=torch.bfloat16)
    assert_close(cut(values, 0), values)
    for rate in (1, -0.1, math.nan):
        with pytest.raises(InputError, match="rate"):
            cut(values, rate)


def test_the_perturbation_has_norm_epsilon_in_each_row():
    gradient = tensor([[[3.0], [-4.0]], [[3e-30], [4e-30]], [[0.0], [0.0]]])
    expected = tensor([[[0.3], [-0.4]], [[0.3], [0.4]], [[0.0], [0.0]]])
    assert_close(F.perturbation(gradient, 0.5), expected)


def test_the_attack_is_a_constant_and_leaves_parameters_alone():
    weights = tensor([3.0, 4.0], requires_grad=True)
    embeddings = tensor([[[1.0, 1.0]]], requires_grad=True)
    loss = (embeddings * weights).sum()
    moved = F.adversarial(embeddings, loss, 1.0)
    assert_close(moved, tensor([[[1.6, 1.8]]]))
    assert weights.grad is None
    (loss + (moved * weights).sum()).backward()
    assert_close(weights.grad, tensor([2.6, 2.8]))
    assert_close(embeddings.grad, tensor([[[6.0, 8.0]]]))


def test_alpha_and_the_joint_losses():
    losses = tensor([0.5, 4.0, 0.75, 5.0])  # IL rises by a half, and SL by a quarter
    assert F.balance_factor(*losses) == approx(0.25)
    assert F.balance_factor(*losses[[1, 0, 3, 2]]) == approx(0.25)
    assert F.balance_factor(*losses, beta=1) == approx(1 / 5 - 0.25 / 1.5)
    assert F.jat_loss(*losses) == approx(10.25)
    assert F.bjat_loss(*losses) == approx(10.5)


def test_beta_bounds_alpha_where_the_intent_loss_is_zero():
    losses = tensor([0.0, 1.0, 0.01, 1.0])
    assert F.balance_factor(*losses) == approx(1e6)
    assert F.balance_factor(*losses, beta=0.1) == approx(0.1)


def test_logits_consistency_is_the_divergence_from_the_clean_copy():
    clean = tensor([[[0.5, 0.5], [0.9, 0.1]]] * 2).log().requires_grad_()
    noisy = tensor([[[0.25, 0.75], [0.1, 0.9]]] * 2).log().requires_grad_()
    first, second = 0.5 * math.log(2) + 0.5 * math.log(2 / 3), 0.8 * math.log(9)
    assert F.logits_consistency(clean, noisy).item() == approx(first + second)
    loss = F.logits_consistency(clean, noisy, tensor([[True, False], [True, True]]))
    assert loss.item() == approx(first + second / 2)
    loss.backward()
    assert clean.grad is None
    assert_close(noisy.grad[0], tensor([[-0.125, 0.125], [0, 0]]))


def test_representation_consistency_averages_over_real_tokens():
    clean, noisy = torch.zeros(1, 2, 2), tensor([[[1.0, 3.0], [5.0, 5.0]]])
    assert F.representation_consistency(clean, noisy) == 15
    assert F.representation_consistency(clean, noisy, tensor([[True, False]])) == 5


@pytest.mark.parametrize("loss", [F.logits_consistency, F.representation_consistency])
def test_consistency_refuses_unequal_lengths(loss):
    with pytest.raises(InputError, match="token with token"):
        loss(torch.zeros(2, 1, 4), torch.zeros(2, 3, 4))
