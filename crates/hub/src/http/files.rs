//! Files: multipart forms in, and ranges out.

use super::extract::{Auth, Json, Path, header_text};
use super::respond::Created;
use super::{Refusal, Result, Routes};
use axum::body::Body;
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{FromRequest, Multipart, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt, stream};
use headers::{ContentRange, HeaderMapExt};
use parking_lot::Mutex;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, de::DeserializeOwned};
use std::ops::{Bound, Range};
use std::sync::Arc;
use synapse_core::chat::{Draft, File, Files};
use synapse_core::json::{self, Object};
use synapse_core::{Error, FileId, MessageId, text};
use synapse_engine::{Caller, Hub, Upload};
use utoipa::ToSchema;
use utoipa_axum::routes;

const FORM_FIELDS: usize = 16;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(upload)).routes(routes!(files)).routes(routes!(download))
}

/// A message's fields as form parts, and its files.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form")]
pub struct DraftForm {
    #[schema(inline)]
    #[serde(flatten)]
    draft: Draft,
    #[schema(value_type = Option<Vec<String>>, format = Binary)]
    file: (),
}

#[derive(Deserialize, ToSchema)]
struct UploadForm {
    message_id: MessageId,
    #[serde(rename = "file", default)]
    #[schema(value_type = String, format = Binary, required)]
    _file: (),
}

/// Attach a file to your message, which makes it unread again
#[utoipa::path(
    post,
    path = "/chat/upload",
    request_body(content = UploadForm, content_type = "multipart/form-data"),
    responses((status = 201, body = File)),
)]
async fn upload(State(hub): State<Arc<Hub>>, Auth(caller): Auth<Caller>, request: Request) -> Result<Created<File>> {
    let (form, uploads): (UploadForm, _) = read_form(&hub, &caller, request).await?;
    let [upload] = uploads.try_into().map_err(|_| Error::bad_request("send one part named file"))?;
    Ok(Created(caller.attach(form.message_id, upload).await?))
}

/// List a message's files
#[utoipa::path(
    get,
    path = "/chat/files/{message_id}",
    params(("message_id" = MessageId, Path)),
    responses((status = 200, body = Files)),
)]
async fn files(Auth(caller): Auth<Caller>, Path(message_id): Path<MessageId>) -> Result<Json<Files>> {
    Ok(Json(caller.files(message_id).await?))
}

/// Download a file, or one `Range` of it
#[utoipa::path(
    get,
    path = "/chat/file/{file_id}",
    params(("file_id" = FileId, Path)),
    responses((status = 200, content_type = "*/*"), (status = 206, content_type = "*/*")),
)]
async fn download(Auth(caller): Auth<Caller>, Path(file_id): Path<FileId>, asked: HeaderMap) -> Result<Response> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let download = caller.download(file_id).await?;
    let File { name, content_type, size, .. } = download.file.clone();
    let wanted = wanted_range(&asked, size);
    if wanted.as_ref().is_some_and(Range::is_empty) {
        let mut refusal = Refusal(Error::range_not_satisfiable(format!("the file has {size} bytes"))).into_response();
        refusal.headers_mut().typed_insert(ContentRange::unsatisfied_bytes(size));
        return Ok(refusal);
    }
    let range = wanted.clone().unwrap_or(0..size);
    let plain_name = name.replace(|sign: char| !sign.is_ascii() || "\"\\%".contains(sign), "_");
    let disposition =
        format!("attachment; filename=\"{plain_name}\"; filename*=UTF-8''{}", utf8_percent_encode(&name, ESCAPED));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_LENGTH, (range.end - range.start).to_string()),
        (header::CONTENT_DISPOSITION, disposition),
        (header::ACCEPT_RANGES, "bytes".into()),
        // Whatever was uploaded, it never runs as a page on our origin.
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'".into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    // Once the headers are out, a file store that fails can only break the body.
    let mut parts = Box::pin(download.read(range));
    let first = stream::iter(parts.try_next().await?.map(Ok));
    let mut response = (headers, Body::from_stream(first.chain(parts))).into_response();
    if let Some(Ok(part)) = wanted.map(|range| ContentRange::bytes(range, size)) {
        *response.status_mut() = StatusCode::PARTIAL_CONTENT;
        response.headers_mut().typed_insert(part);
    }
    Ok(response)
}

/// The one range that is asked for. Several get the whole file, which HTTP allows.
fn wanted_range(asked: &HeaderMap, size: u64) -> Option<Range<u64>> {
    let ranges: Vec<_> = asked.typed_get::<headers::Range>()?.satisfiable_ranges(size).take(2).collect();
    match *ranges {
        [(Bound::Included(first), Bound::Included(last))] => Some(first..size.min(last.saturating_add(1))),
        [(Bound::Included(first), Bound::Unbounded)] => Some(first..size),
        _ => None,
    }
}

pub fn is_form(headers: &HeaderMap) -> bool {
    let content_type = header_text(headers, "content-type").unwrap_or_default();
    content_type.trim_start().to_ascii_lowercase().starts_with("multipart/form-data")
}

/// Stores a form's `file` parts as they arrive, and reads the others as the fields of `T`.
pub async fn read_form<T: DeserializeOwned>(hub: &Hub, caller: &Caller, request: Request) -> Result<(T, Vec<Upload>)> {
    let not_a_form = |_| Error::bad_request("send multipart/form-data, as curl -F does");
    let gap = Gap::default();
    let mut form = Multipart::from_request(request.map(|body| gap.watch(body)), &()).await.map_err(not_a_form)?;
    let (mut fields, mut uploads) = (Object::new(), Vec::new());
    while let Some(part) = gap.cross(&mut form).await? {
        let name = part.name().unwrap_or_default().to_owned();
        if name == "file" {
            let file_name = part.file_name().unwrap_or_default().to_owned();
            let content_type = part.content_type().unwrap_or("application/octet-stream").to_owned();
            uploads.push(caller.upload(&uploads, &file_name, &content_type, part.map_err(broken)).await?);
        } else if part.file_name().is_some() && name != "content" || fields.len() == FORM_FIELDS {
            return Err(
                Error::bad_request(format!("the part {name:?} is not expected; name a file's part file")).into()
            );
        } else {
            match read_field(part, hub.limits().content_bytes).await? {
                value if value.is_empty() => None,
                value if name == "metadata" => {
                    fields.insert(name, json::object(&json::admit(&value, hub.limits().json_depth - 1)?)?)
                }
                value => fields.insert(name, value.into()),
            };
        }
    }
    Ok((json::object(&json::write(&fields))?, uploads))
}

/// Bounds what comes before a part's content, which the parser would hold in memory without end.
#[derive(Default)]
struct Gap {
    /// None inside a part's content.
    bytes: Arc<Mutex<Option<usize>>>,
}

impl Gap {
    /// Far more than headers need, since the parser reads ahead.
    const MOST_BYTES: usize = 4 << 20;

    fn watch(&self, body: Body) -> Body {
        let bytes = self.bytes.clone();
        Body::from_stream(body.into_data_stream().map(move |chunk| {
            let (chunk, mut bytes) = (chunk?, bytes.lock());
            *bytes = bytes.map(|before| before + chunk.len());
            if *bytes > Some(Self::MOST_BYTES) { Err(axum::Error::new("no part begins")) } else { Ok(chunk) }
        }))
    }

    async fn cross<'a>(&self, form: &'a mut Multipart) -> Result<Option<Field<'a>>> {
        *self.bytes.lock() = Some(0);
        let part = form.next_field().await;
        if self.bytes.lock().take() > Some(Self::MOST_BYTES) {
            let detail = format!("the form has over {} bytes outside its parts; check its boundary", Self::MOST_BYTES);
            return Err(Error::too_large(detail).into());
        }
        Ok(part.map_err(broken)?)
    }
}

async fn read_field(mut part: Field<'_>, most: usize) -> Result<String> {
    let mut value = Vec::new();
    while let Some(chunk) = part.chunk().await.map_err(broken)? {
        value.extend_from_slice(&chunk);
        if value.len() > most {
            return Err(Error::over_limit("a field of the form", "content_bytes", format_args!("{most} bytes")).into());
        }
    }
    let value = String::from_utf8(value).map_err(|_| Error::bad_request("a field of the form is not UTF-8"))?;
    Ok(text::without_nul(&value).into())
}

fn broken(error: MultipartError) -> Error {
    Error::bad_request(format!("the form is broken: {}", error.body_text()))
}
