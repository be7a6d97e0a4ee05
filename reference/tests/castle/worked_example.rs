use gridgrade_reference::castle::{Mistake, transcript};

use crate::{play, sample};

#[test]
fn the_handouts_three_frames_are_reproduced() {
    let text = transcript(&sample(), &[]);
    let opening = [include_str!("sample/loaded.txt"), include_str!("sample/step-1.txt")].concat();
    assert!(text.starts_with(&opening));
    assert!(text.ends_with(include_str!("sample/step-55.txt")));
}

#[test]
fn the_game_ends_at_step_55_with_health_0_and_30() {
    let (frames, _) = play(&sample(), &[]).unwrap();
    let last = frames.last().unwrap();
    assert_eq!((last.step, last.health), (Some(55), [0, 30]));
}

#[test]
fn every_hint_that_cites_the_worked_example_is_borne_out_by_it() {
    let last_frame = |mistakes: &[Mistake]| play(&sample(), mistakes).unwrap().0.pop();
    let mut citing = Mistake::all();
    citing.retain(|mistake| mistake.is_main_form() && mistake.hint().contains("worked example"));
    assert!(citing.len() > 5);
    for mistake in citing {
        assert_ne!(last_frame(&[mistake]), last_frame(&[]), "{mistake}");
    }
}
