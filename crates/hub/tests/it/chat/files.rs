use crate::support::*;
use reqwest::multipart::{Form, Part};

fn file(name: &str, bytes: &'static str) -> Attachment {
    Attachment::from_bytes(name, bytes)
}

#[tokio::test]
async fn text_and_files_arrive_together_and_show_in_every_view() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let shot = file("../shots/größe.png", "pixels").with_content_type("image/png").unwrap();
    let sent = hub.owner.send_files("look", vec![shot, file("empty.txt", "")]).await.unwrap();
    let (id, files) = (sent.id, json!(sent.files));
    assert_eq!(files[0], json!({"id": sent.files[0].id, "name": "größe.png", "content_type": "image/png", "size": 6}));

    assert_eq!(json!(mind.poll().await.unwrap()[0].files), files);
    assert_eq!(json!(mind.files(id).await.unwrap()), files);
    for view in ["", "since=0", "offset=0", "before_id=999", "q=look", &format!("id={id}"), &format!("around_id={id}")]
    {
        assert_eq!(json!(mind.history(&query(view)).await.unwrap().messages[0].files), files, "{view}");
    }
    for (file, bytes) in sent.files.iter().zip(["pixels", ""]) {
        assert_eq!(mind.download(file.id).await.unwrap().bytes().await.unwrap(), bytes);
    }
}

#[tokio::test]
async fn a_file_that_the_store_has_lost_is_refused_before_any_of_it_is_promised() {
    let hub = Hub::start().await;
    let id = hub.owner.send_files("look", vec![file("a.txt", "bytes")]).await.unwrap().files[0].id;
    std::fs::remove_dir_all(hub.site.path("data/files/1")).unwrap();
    assert_eq!(hub.request(&hub.owner, &format!("GET /chat/file/{id}")).problem().await.status, 503);
}

#[tokio::test]
async fn a_late_upload_in_either_order_makes_its_message_unread_again() {
    let hub = Hub::start().await;
    let mind = hub.mind("deployer").await;
    let sent = hub.owner.send("files follow").await.unwrap();
    hub.owner.upload(sent.id, file("first.txt", "1")).await.unwrap();
    mind.poll().await.unwrap();
    let form = Form::new()
        .part("file", Part::text("2").file_name("second.txt"))
        .text("message_id", format!("msg_00{}", sent.id));
    hub.request(&hub.owner, "POST /chat/upload").multipart(form).expect(201).await;

    let again = mind.poll().await.unwrap().remove(0);
    assert_eq!(again.id, sent.id);
    assert_eq!(again.files.iter().map(|file| &file.name).collect::<Vec<_>>(), ["first.txt", "second.txt"]);
}

#[tokio::test]
async fn a_download_has_its_name_and_ranges_and_never_runs_as_a_page() {
    let hub = Hub::start().await;
    let page = file("page.html", "<script>1</script>").with_content_type("text/html").unwrap();
    let id = hub.owner.send_files("", vec![page]).await.unwrap().files[0].id;
    let download = || hub.request(&hub.owner, &format!("GET /chat/file/file_00{id}"));

    let headers = download().send().await.unwrap().headers().clone();
    let disposition = headers["content-disposition"].to_str().unwrap();
    assert!(disposition.starts_with("attachment") && disposition.contains("page.html"), "{disposition}");
    assert_eq!(headers["x-content-type-options"], "nosniff");
    for (range, answered, bytes) in [("1-6", "1-6", "script"), ("-2", "16-17", "t>"), ("16-99", "16-17", "t>")] {
        let part = download().header("range", format!("bytes={range}")).send().await.unwrap();
        assert_eq!(part.status(), 206);
        assert_eq!(part.headers()["content-range"], format!("bytes {answered}/18"));
        assert_eq!(part.text().await.unwrap(), bytes);
    }
    assert_eq!(refusal(hub.owner.download_from(id, 18).await).status, 416);
}

#[tokio::test]
async fn a_file_is_as_private_as_its_message() {
    let hub = Hub::start().await;
    let (api, ops) = (hub.mind("api").await, hub.mind("ops").await);
    let sent = api.reply_files("for the people", vec![file("report.txt", "private")]).await.unwrap();
    assert_eq!(refusal(ops.files(sent.id).await).status, 404);
    assert_eq!(refusal(ops.download(sent.files[0].id).await).status, 404);
}

#[tokio::test]
async fn files_over_a_limit_or_in_a_broken_form_are_refused_whole() {
    let hub = Hub::with("[limits]\nfile_bytes = 4\nfiles_per_message = 2").await;
    let files = |contents: &[&'static str]| contents.iter().map(|bytes| file("a.txt", bytes)).collect();
    let full = hub.owner.send_files("at both limits", files(&["1234", "1234"])).await.unwrap();
    for (problem, limit) in [
        (refusal(hub.owner.send_files("large", files(&["1", "12345"])).await), "file_bytes"),
        (refusal(hub.owner.send_files("many", files(&["1", "2", "3"])).await), "files_per_message"),
        (refusal(hub.owner.upload(full.id, file("a.txt", "3")).await), "files_per_message"),
    ] {
        assert!(problem.status == 413 && problem.detail.contains(limit), "{problem:?}");
    }
    let upload = || hub.request(&hub.owner, "POST /chat/upload");
    let cut_short = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n12";
    for broken in [
        upload().json(&json!({})),
        upload().multipart(Form::new().text("message_id", full.id.to_string())),
        upload().multipart(Form::new().part("file", Part::text("1").file_name("a"))),
        upload().header("content-type", "multipart/form-data; boundary=b").body(cut_short),
    ] {
        assert_eq!(broken.problem().await.status, 400);
    }
    assert_eq!(history(&hub.owner, "").await, ["at both limits"]);
    assert_eq!(hub.owner.files(full.id).await.unwrap().len(), 2);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_largest_file_passes_through_without_being_held_in_memory() {
    use futures_util::{TryStreamExt, stream};
    static MEBIBYTE: [u8; 1 << 20] = [7; _];
    let hub = Hub::start().await;
    let peak_kib = || -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", hub.pid)).unwrap();
        status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap().parse().unwrap()
    };
    let before = peak_kib();

    let chunks = stream::iter((0..100).map(|_| std::io::Result::Ok(&MEBIBYTE[..])));
    let sent = hub.owner.send_files("", vec![Attachment::from_stream("large.bin", chunks)]).await.unwrap();
    let download = hub.owner.download(sent.files[0].id).await.unwrap().into_stream();
    assert_eq!(download.try_fold(0, async |size, bytes| Ok(size + bytes.len())).await.unwrap(), 100 << 20);
    assert!(peak_kib() - before < 50 << 10, "the peak rose from {before} to {} KiB", peak_kib());
}
